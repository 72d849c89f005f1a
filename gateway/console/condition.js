// The notices above every view: that the service or a part of it is away, or that learning is paused.

import { button } from "./ui/controls.js";
import { fill, h } from "./ui/dom.js";

const WITHOUT = {
  session: "The memory cannot be read",
  graph: "What is shown may be out of date, and nothing can be changed",
  writer: "New turns wait to be stored, and nothing can be changed",
  queue: "New turns cannot be taken in",
  extractor: "New turns wait to be read",
  vectors: "Searches may find less",
  proactive: "No questions, starters or reminders are given",
  habits: "No habit steers, and none can be changed",
  background: "Nothing is checked at night, and no outside source is read",
  supervisor: "A part that fails is not restarted",
  cluster: "This gateway is cut off from the others",
};

export function condition(memory, isOperator, signal) {
  const element = h("div.condition", { role: "status", ariaLabel: "Notices" });
  const notice = (kind, title, ...rest) => h(`p.notice.${kind}`, h("b", title), " ", rest);
  const resume = () => memory.change("PATCH", "config", { extraction: { paused: false } });

  function draw() {
    const { isReachable, away, paused } = memory.state;
    const restart = isOperator ? ["start it with ", h("code", "em serve")] : "tell whoever runs it";
    const look = isOperator ? ["see ", h("a", { href: "#/health" }, "the state of its parts")] : "tell whoever runs it";
    fill(
      element,
      !isReachable &&
        notice(
          "bad",
          "The service is away.",
          "What is shown may be out of date, and nothing can be saved. This page keeps trying. If it lasts, ",
          ["check your connection, or ", restart, "."],
        ),
      isReachable &&
        away.length > 0 &&
        notice(
          "warn",
          "A part of the service is away.",
          away.map((part) => WITHOUT[part] && `${WITHOUT[part]}. `),
          ["It usually comes back by itself. If it lasts, ", look, "."],
        ),
      paused &&
        notice(
          "warn",
          "Learning is paused.",
          "What you say now is not kept. ",
          button("Resume learning", resume, "link"),
        ),
    );
  }

  memory.addEventListener("state", draw, { signal });
  return element;
}
