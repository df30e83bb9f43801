// Shows the nodes that Python sends, and reports the moves played. It knows no rule of chess.

const SKELETON = `
<div class="av-layout">
  <div class="av-left">
    <div class="av-player av-top"></div>
    <div class="av-table">
      <div class="av-bar" role="img"><div></div><span></span></div>
      <div class="av-board" role="img">
        ${'<div class="av-square"><div></div></div>'.repeat(64)}
        <svg viewBox="0 0 8 8" aria-hidden="true"></svg>
      </div>
      <div class="av-promotion" hidden></div>
    </div>
    <div class="av-player av-bottom"></div>
    <div class="av-controls">
      <button data-do="first" aria-label="First move" title="First move (Home)">«</button>
      <button data-do="back" aria-label="Previous move" title="Previous move (←)">‹</button>
      <button data-do="forward" aria-label="Next move" title="Next move (→)">›</button>
      <button data-do="last" aria-label="Last move" title="Last move (End)">»</button>
      <button data-do="previousFlag" aria-label="Previous mistake" title="Previous mistake (P)">‹?</button>
      <button data-do="nextFlag" aria-label="Next mistake" title="Next mistake (N)">?›</button>
      <button data-do="flip" aria-label="Flip board" title="Flip board (F)">⇅</button>
      <input aria-label="Type a move" placeholder="Type a move" maxlength="12"
             autocapitalize="off" autocomplete="off" spellcheck="false">
    </div>
  </div>
  <div class="av-middle">
    <div class="av-note">
      <div aria-live="polite"></div>
      <button class="av-link" data-do="leave" hidden>Back to the game (Esc)</button>
    </div>
    <div class="av-moves" data-slot="moves"></div>
  </div>
  <div class="av-summary" data-slot="summary"></div>
  <div class="av-chart" data-figure="curve" role="img" aria-label="White's winning chances, move by move"><div></div><i></i></div>
</div>
<div class="av-times"><h3>Time per move</h3>
  <div class="av-chart" data-figure="times" role="img" aria-label="Time per move"><div></div><i></i></div>
</div>
<div class="av-report" data-slot="report"></div>`;

const KEYS = {
  ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last", Escape: "leave",
  p: "previousFlag", n: "nextFlag", f: "flip", b: "better",
};
const TAKES_KEYS = "input, textarea, select, [role=slider], [role=radiogroup], [role=tablist], " +
  "[role=listbox], [role=menu], [role=dialog], [role=grid], canvas";
const PIECE_NAMES = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };

const viewers = new WeakMap();
// The move and orientation of each view, which outlive a rerun and a visit to another page.
const places = (window.accuracyPlaces ??= new Map());
let keyboardOwner = null;

const indexOf = (square) => square.charCodeAt(0) - 97 + 8 * (8 - square[1]);
const squareOf = (index) => "abcdefgh"[index % 8] + (8 - (index >> 3));
const expand = (board) => [...board.replace(/\d/g, (n) => ".".repeat(n)).replaceAll("/", "")];

function loadPlotly(src) {
  return (window.accuracyPlotly ??= src
    ? new Promise((resolve) => {
        const onload = () => resolve(window.Plotly);
        document.head.append(Object.assign(document.createElement("script"), { src, onload }));
      })
    : Promise.resolve(window.Plotly));
}

class Viewer {
  constructor(parent) {
    this.root = Object.assign(document.createElement("div"), { className: "av", innerHTML: SKELETON });
    parent.append(this.root);
    this.board = this.find(".av-board");
    this.squares = [...this.root.querySelectorAll(".av-square")];
    this.shown = new Map();
    this.onKey = (event) => this.pressed(event);
    this.resizes = new ResizeObserver(() => this.drawFigures());
    this.resizes.observe(this.root);
    document.addEventListener("keydown", this.onKey);
    this.root.onclick = (event) => this.clicked(event);
    this.root.onpointerenter = this.root.onfocusin = () => (keyboardOwner = this);
    this.board.onpointerdown = (event) => this.grabbed(event);
    this.find("input").onkeydown = (event) => this.typed(event);
    for (const chart of this.root.querySelectorAll(".av-chart")) {
      chart.addEventListener("pointerdown", (event) => this.pointed(chart, event), true);
    }
    if (!keyboardOwner?.root.isConnected) keyboardOwner = this;
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  close() {
    document.removeEventListener("keydown", this.onKey);
    this.resizes.disconnect();
    clearTimeout(this.asking);
    for (const chart of this.root.querySelectorAll(".js-plotly-plot")) this.plotly.purge(chart);
    this.root.remove();
  }

  update(data, send) {
    Object.assign(this, { data, send });
    if (!places.has(data.key)) {
      places.set(data.key, { id: data.start ?? "0", flipped: data.orientation === "black", answered: 0 });
      // The box that the game was pasted into would swallow the viewer's keys.
      if (document.activeElement?.matches("textarea:placeholder-shown")) document.activeElement.blur();
    }
    this.place = places.get(data.key);
    const answer = data.answer;
    if (answer && answer.number > this.place.answered) {
      this.place.answered = answer.number;
      if (answer.go) this.place.id = answer.go;
      if (answer.go) this.find("input").value = "";
      this.find("input").setCustomValidity(answer.error ?? "");
      if (answer.error) this.find("input").reportValidity();
    }
    while (!this.node && this.place.id.includes("/")) {
      this.place.id = this.place.id.replace(/\/[^/]*$/, "");
    }
    this.root.classList.toggle("av-puzzle", data.mode === "puzzle");
    this.find("input").hidden = !send;
    this.find(".av-times").hidden = !data.figures?.times;
    for (const slot of this.root.querySelectorAll("[data-slot]")) {
      this.fill(slot, data.slots[slot.dataset.slot] ?? "");
    }
    this.draw();
    if (data.figures) {
      loadPlotly(data.plotly).then((plotly) => {
        this.plotly = plotly;
        this.drawFigures();
      });
    }
  }

  // The HTML is escaped by Python. Leaving an unchanged part alone keeps its focus and scroll.
  fill(element, html) {
    if (this.shown.get(element) !== html) element.innerHTML = html;
    this.shown.set(element, html);
  }

  get node() {
    const { id } = this.place;
    return this.data.nodes[id] ?? (this.guess?.id === id ? this.guess : undefined);
  }

  get ply() {
    return parseInt(this.place.id);
  }

  go(id) {
    if (id === undefined || id === null) return;
    this.place.id = String(id);
    this.selected = null;
    this.find(".av-promotion").hidden = true;
    this.draw();
    clearTimeout(this.asking);
    if (this.send && this.data.mode !== "puzzle" && this.node.legal === undefined && this.node !== this.guess) {
      this.asking = setTimeout(() => this.ask(this.place.id), 150);
    }
  }

  ask(node, typed = null) {
    this.send("request", { key: this.data.key, number: Date.now(), node, typed });
  }

  act(action) {
    const { flagged = [], last } = this.data;
    const anchor = this.place.anchor ?? this.ply;
    const offGame = this.place.id.includes("/");
    if (action === "flip") this.place.flipped = !this.place.flipped;
    this.go({
      back: this.node.parent,
      forward: this.node.next,
      first: last ? 0 : this.ply,
      last,
      leave: offGame ? anchor : null,
      better: this.node.better,
      flip: this.place.id,
      nextFlag: flagged.find((ply) => ply > anchor),
      previousFlag: flagged.findLast((ply) => ply < anchor),
    }[action]);
  }

  pressed(event) {
    const action = KEYS[event.key] ?? KEYS[event.key?.toLowerCase()];
    const isTaken = event.target.closest?.(TAKES_KEYS) || event.ctrlKey || event.metaKey || event.altKey;
    if (!action || isTaken || keyboardOwner !== this) return;
    event.preventDefault();
    this.act(action);
  }

  clicked({ target }) {
    const { go, cycle, do: action, promote } = target.closest("[data-go], [data-cycle], [data-do], [data-promote]")?.dataset ?? {};
    if (action) this.act(action);
    if (promote) this.play(promote);
    if (cycle) this.go(cycle.split(" ").find((ply) => ply > this.ply) ?? parseInt(cycle));
    if (go) this.go(go);
    if (go && target.closest(".av-report")) this.find(".av-left").scrollIntoView({ block: "center" });
  }

  typed({ key, target }) {
    target.setCustomValidity("");
    if (key === "Enter" && target.value.trim()) this.ask(this.place.id, target.value.trim());
    if (key === "Escape") target.blur();
  }

  pointed(chart, event) {
    const box = chart.getBoundingClientRect();
    const { l, r } = this.data.figures.curve.layout.margin;
    const share = (event.clientX - box.left - l) / (box.width - l - r);
    this.go(Math.round(Math.min(1, Math.max(0, share)) * this.data.last));
  }

  squareAt(event) {
    const box = this.board.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top].map((v) => Math.floor((8 * v) / box.width));
    if (Math.min(x, y) < 0 || Math.max(x, y) > 7) return null;
    return squareOf(this.seen(8 * y + x));
  }

  // Between a square's index from a8 and its place on screen, in either direction.
  seen(index) {
    return this.place.flipped ? 63 - index : index;
  }

  movesFrom(path) {
    return this.send && path ? (this.node.legal ?? "").split(" ").filter((move) => move.startsWith(path)) : [];
  }

  grabbed(event) {
    const from = this.squareAt(event);
    this.find(".av-promotion").hidden = true;
    document.activeElement?.blur();
    if (!from || event.button || this.moveTo(from)) return;
    this.selected = this.movesFrom(from).length && this.selected !== from ? from : null;
    const dragged = this.movesFrom(from).length && this.squares[this.seen(indexOf(from))].firstChild;
    this.draw();
    if (!dragged) return;
    this.board.setPointerCapture(event.pointerId);
    this.board.onpointermove = ({ clientX, clientY }) => {
      dragged.style.cssText = `z-index: 3; translate: ${clientX - event.clientX}px ${clientY - event.clientY}px`;
    };
    this.board.onpointerup = this.board.onpointercancel = (end) => {
      this.board.onpointermove = this.board.onpointerup = this.board.onpointercancel = null;
      dragged.style.cssText = "";
      if (end.type === "pointerup") this.moveTo(this.squareAt(end), from);
    };
  }

  moveTo(to, from = this.selected) {
    const moves = from && to ? this.movesFrom(from + to) : [];
    if (moves.length === 1) this.play(moves[0]);
    if (moves.length > 1) {
      const chooser = this.find(".av-promotion");
      chooser.innerHTML = moves.map((move) => {
        const piece = to[1] === "8" ? move[4].toUpperCase() : move[4];
        return `<button data-promote="${move}" data-piece="${piece}" aria-label="${PIECE_NAMES[move[4]]}"></button>`;
      }).join("");
      chooser.hidden = false;
    }
    return moves.length > 0;
  }

  play(move) {
    const { next, board, win } = this.node;
    if (this.data.nodes[next]?.move === move) return this.go(next);
    const id = `${this.place.id}/${move}`;
    // Python sends the true position in a moment. Until then, the piece stays where it was put.
    const squares = expand(board);
    const [from, to] = [indexOf(move), indexOf(move.slice(2))];
    [squares[to], squares[from]] = [squares[from], "."];
    this.guess = { id, parent: this.place.id, board: squares.join(""), move, win };
    this.go(id);
    clearTimeout(this.asking);
    this.ask(id);
  }

  draw() {
    const { node, place, data } = this;
    const offGame = place.id.includes("/");
    if (!offGame) place.anchor = this.ply;
    this.root.dataset.node = place.id;
    this.root.classList.toggle("av-flipped", place.flipped);
    this.fill(this.find(".av-top"), data.slots[place.flipped ? "white" : "black"]);
    this.fill(this.find(".av-bottom"), data.slots[place.flipped ? "black" : "white"]);
    this.drawBoard(node);

    const bar = this.find(".av-bar");
    if (node.win !== undefined) bar.firstChild.style.height = `${node.win ?? 50}%`;
    bar.lastChild.textContent = node.score ?? "";
    bar.classList.toggle("av-black-leads", node.win < 50);
    bar.ariaLabel = `Evaluation ${node.score || "unknown"}`;

    // Along a line that is not scored, the note that offered it stays.
    const note = node.note ?? (node === this.guess ? "<p>Thinking…</p>" : data.nodes[place.anchor].note);
    this.fill(this.find(".av-note > div"), note ?? "");
    this.find("[data-do=leave]").hidden = !offGame;
    for (const old of this.root.querySelectorAll(".av-current")) old.classList.remove("av-current");
    for (const link of this.root.querySelectorAll(`[data-go="${place.id}"]`)) link.classList.add("av-current");
    this.root.style.setProperty("--cursor", this.ply / (data.last || 1));
    const list = this.find(".av-moves");
    const current = list.querySelector(`[data-go="${this.ply}"]`);
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
    if (this.send) this.keepInAddress();
  }

  keepInAddress() {
    clearTimeout(this.addressing);
    this.addressing = setTimeout(() => {
      const url = new URL(location);
      if (!this.root.isConnected || !url.searchParams.has("game")) return;
      url.searchParams.set("ply", this.ply);
      history.replaceState(history.state, "", url);
    }, 300);
  }

  drawBoard(node) {
    const pieces = expand(node.board);
    const targets = this.movesFrom(this.selected).map((move) => move.slice(2, 4));
    const movable = new Set(this.send ? node.legal?.match(/\b[a-h][1-8]/g) : []);
    this.squares.forEach((element, place) => {
      const index = this.seen(place);
      const name = squareOf(index);
      const flag = node.move?.slice(2, 4) === name && node.flag;
      element.className = [
        "av-square",
        (index + (index >> 3)) % 2 && "av-dark",
        node.move?.includes(name) && "av-moved",
        (this.selected === name || node.hint === name) && "av-selected",
        node.check === name && "av-check",
        targets.includes(name) && "av-target",
        movable.has(name) && "av-movable",
        flag && `av-flagged ${flag[0]}`,
      ].filter(Boolean).join(" ");
      element.dataset.square = name;
      element.dataset.label = (place >= 56 ? name[0] : "") + (place % 8 === 0 ? name[1] : "");
      element.dataset.flag = flag ? flag[1] : "";
      element.firstChild.dataset.piece = pieces[index];
    });
    this.board.ariaLabel = `Board: ${node.board}`;
    this.fill(this.find(".av-board svg"), (node.arrows ?? []).map((a) => this.arrow(...a)).join(""));
  }

  arrow(move, kind) {
    const [from, to] = [move, move.slice(2)].map((square) => this.seen(indexOf(square)));
    const [x, y] = [from % 8, from >> 3];
    const [dx, dy] = [(to % 8) - x, (to >> 3) - y];
    const [tip, angle] = [Math.hypot(dx, dy) - 0.1, (Math.atan2(dy, dx) * 180) / Math.PI];
    return `<path class="${kind}" transform="translate(${x + 0.5} ${y + 0.5}) rotate(${angle})"
      d="M.25 -.08H${tip - 0.4}v-.16L${tip} 0l-.4 .24v-.16H.25z"/>`;
  }

  drawFigures() {
    if (!this.plotly || !this.root.isConnected) return;
    const { color, fontFamily: family } = getComputedStyle(this.root);
    for (const [name, figure] of Object.entries(this.data.figures ?? {})) {
      const frame = this.find(`[data-figure=${name}]`);
      const size = { width: frame.clientWidth, height: frame.clientHeight };
      const layout = { ...figure.layout, ...size, dragmode: false, font: { color, family, size: 11 } };
      const drawn = JSON.stringify([figure.data, layout]);
      if (this.shown.get(frame) === drawn || !size.width) continue;
      this.shown.set(frame, drawn);
      this.plotly.react(frame.firstChild, ...JSON.parse(drawn), { displayModeBar: false });
    }
  }
}

function mount(parentElement, view, setStateValue) {
  if (!viewers.has(parentElement)) viewers.set(parentElement, new Viewer(parentElement));
  const viewer = viewers.get(parentElement);
  viewer.update(view, setStateValue);
  return () => {
    viewer.close();
    viewers.delete(parentElement);
  };
}

export default ({ parentElement, data, setStateValue }) =>
  mount(parentElement, JSON.parse(new TextDecoder().decode(data)), setStateValue);
