// SPDX-License-Identifier: GPL-2.0-or-later
// Zoom and search for a flame graph. Names reach the page only as text, never as markup.
"use strict";
const LABEL_WIDTH_LEAST = 24;
const root = document.documentElement;
const footer = document.getElementById("footer");

// In the file's order: each frame comes before its callees.
const frames = new Map([...document.getElementById("frames").children].map(element => {
    const [name, figures] = element.querySelector("title").textContent.split("\n");
    const start = Number(element.dataset.start);
    const end = start + Number(element.dataset.total);
    const y = Number(element.getAttribute("y"));
    return [element, {element, name, figures, start, end, y}];
}));
const [all] = frames.values();
let shown = all;

function add(parent, tag, attributes, namespace = root.namespaceURI) {
    const element = document.createElementNS(namespace, tag);
    for (const [key, value] of Object.entries(attributes))
        element.setAttribute(key, value);
    return parent.appendChild(element);
}

add(root, "style", {}).textContent = `
    #frames > svg, #reset { cursor: pointer }
    #frames > svg:hover rect { stroke: black }
    .caller rect { opacity: 0.45 }
    .match rect { fill: #e879f9 }`;
const details = add(footer, "text", {id: "details", x: 10, y: 18});
const field = add(add(footer, "foreignObject", {x: 300, y: 26, width: 230, height: 26}), "input",
                  {id: "search", type: "search", placeholder: "Search; * and ? are wildcards",
                   "aria-label": "Search", style: "width: 220px"}, "http://www.w3.org/1999/xhtml");
const matched = add(footer, "text", {id: "matched", x: 535, y: 42});
const reset = add(footer, "text", {id: "reset", x: "99%", y: 42, "text-anchor": "end", fill: "#06c"});

function zoom(target) {
    shown = target;
    const span = target.end - target.start;
    const pixels = root.getBoundingClientRect().width;
    for (const frame of frames.values()) {
        const {element} = frame;
        const start = Math.max(frame.start, target.start);
        const share = (Math.min(frame.end, target.end) - start) / span;
        element.style.display = share > 0 ? "" : "none";
        if (share <= 0)
            continue;
        element.setAttribute("x", `${100 * (start - target.start) / span}%`);
        element.setAttribute("width", `${100 * share}%`);
        element.classList.toggle("caller", frame.y > target.y);
        const label = element.querySelector("text");
        if (share * pixels < LABEL_WIDTH_LEAST)
            label?.remove();
        else if (!label)
            add(element, "text", {x: 3, y: 12}).textContent = element.dataset.label ?? frame.name;
    }
    reset.textContent = target === all ? "" : "Reset zoom (Esc)";
}

// The parts between stars are found one after another, so no pattern takes long.
function matcher(glob) {
    const parts = glob.split("*").map(part =>
        new RegExp(part.replace(/[\\^$.+()[\]{}|]/g, "\\$&").replaceAll("?", "."), "giu"));
    return name => {
        let from = 0;
        return parts.every(part => {
            part.lastIndex = from;
            const found = part.test(name);
            from = part.lastIndex;
            return found;
        });
    };
}

function search() {
    const matches = field.value ? matcher(field.value) : () => false;
    let covered = 0;
    let coveredTo = 0;
    for (const frame of frames.values()) {
        const match = frame !== all && matches(frame.name);
        frame.element.classList.toggle("match", match);
        if (match && frame.start >= coveredTo) {
            covered += frame.end - frame.start;
            coveredTo = frame.end;
        }
    }
    matched.textContent = !field.value ? "" :
        covered ? `${(100 * covered / all.end).toFixed(1)}% in the frames that match` : "No frame matches";
}

function frameAt(event) {
    return frames.get(event.target.closest("#frames > svg"));
}

function describe(frame) {
    details.textContent = frame ? `${frame.name}: ${frame.figures}` : "Click a frame to zoom in.";
}

function onKey(event) {
    if (event.key === "Escape") {
        field.value = "";
        search();
        zoom(all);
    } else if (event.key === "/" && event.target !== field) {
        event.preventDefault();
        field.focus();
    }
}

if (all) {
    root.removeAttribute("viewBox");
    root.setAttribute("width", "100%");
    root.addEventListener("click", event => frameAt(event) && zoom(frameAt(event)));
    root.addEventListener("mouseover", event => describe(frameAt(event)));
    reset.addEventListener("click", () => zoom(all));
    field.addEventListener("input", search);
    addEventListener("keydown", onKey);
    addEventListener("resize", () => zoom(shown));
    addEventListener("load", () => scrollTo(0, root.height.baseVal.value));
    describe(null);
    zoom(all);
}
