// Every page works without this script.

for (const box of navigator.clipboard ? document.querySelectorAll(".copyable") : []) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.className = "button small";
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(box.querySelector("code").textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  box.append(button);
}

// Without a margin to sit in, the table of contents would push the paper off the first screen.
const contents = document.querySelector(".contents");
if (contents && getComputedStyle(contents).position !== "sticky") contents.querySelector("details").open = false;

// A paragraph with a formula wider than the page scrolls, so the keyboard must be able to reach it.
const reachable = new ResizeObserver((entries) => {
  for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
});
for (const block of document.querySelectorAll(".prose :is(p, ul, ol):has(math)")) reachable.observe(block);
