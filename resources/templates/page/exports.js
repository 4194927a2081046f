// Taking tables, figures and the method out of the page.
import { element } from "elements";

async function copy(text, holder) {
  const status = holder.querySelector("[role=status]");
  try {
    await navigator.clipboard.writeText(text);
    status.replaceChildren("Copied.");
  } catch {
    const area = element("textarea", text, { readOnly: true, ariaLabel: "The text to copy" });
    status.replaceChildren(area);
    area.select();
  }
}

export function startExports() {
  for (const holder of document.querySelectorAll(".exports")) {
    const texts = JSON.parse(holder.querySelector("script").textContent);
    const buttons = texts.map(([name, text]) =>
      element("button", `Copy ${name}`, { type: "button", onclick: () => copy(text, holder) }),
    );
    holder.append(...buttons, element("span", [], { role: "status" }));
  }
  for (const link of document.querySelectorAll("figure a[download$='.svg']")) {
    Object.assign(link, { href: link.closest("figure").querySelector("img").src, hidden: false });
  }
}
