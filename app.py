import streamlit as st

from accuracy.ui import server

app = st.App(
    server.NAVIGATION,
    routes=server.ROUTES,
    middleware=server.MIDDLEWARE,
    lifespan=server.lifespan,
    on_script_error=server.report_failure,
)
