"""A page can be rerun at any moment, by a progress bar or a click. That loses nothing."""

import importlib

import pytest
from dashboard import button, serving, upload
from helpers import EVALUATED, pgn, wait_until
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue


@pytest.mark.parametrize("reply", ["file_urls_response", "backend_operation_response"])
def test_the_reply_that_an_upload_or_a_download_waits_for_outlives_a_rerun(reply):
    importlib.import_module("accuracy.ui.server")
    queue, message = ForwardMsgQueue(), ForwardMsg(**{reply: {}})
    queue.enqueue(message)
    queue.clear(retain_lifecycle_msgs=True)
    assert queue.flush() == [message]


def test_a_click_while_a_link_loads_does_not_lose_it(visit, sites):
    with serving() as server:
        page = visit(server.url)
        sites.faults = ["drip"]
        box = page.get_by_test_id("stChatInputTextArea")
        box.fill("https://lichess.org/sample02")
        button(page, "Analyse again").click()
        choice = page.get_by_role("radio", name="Deep").element_handle()
        box.press("Enter")
        wait_until(lambda: sites.asked)
        choice.dispatch_event("click")
        expect(page.locator(".av-summary")).to_contain_text("Opponent 2")


def test_the_reasons_for_a_refusal_stay_until_they_are_dismissed(visit):
    with serving() as server:
        page = visit(f"{server.url}/insights")
        upload(page, {"games.pgn": pgn("1. e5") + pgn(EVALUATED)})
        refusal = page.get_by_text("1. e5 is an illegal move")
        expect(refusal).to_be_visible()
        page.get_by_role("radio", name="Games").click()
        expect(button(page, "Export all")).to_be_visible()
        expect(refusal).to_be_visible()
        button(page, "Dismiss").click()
        expect(refusal).to_be_hidden()
