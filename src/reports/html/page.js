// Works the page's controls. They start hidden, so the page reads well without this script.

/** @param {Element} stepper */
function wireStepper(stepper) {
  const slider = stepper.querySelector("input");
  if (!slider) return;
  const frames = [...stepper.querySelectorAll(".frame")];

  const show = () => {
    const current = slider.valueAsNumber;
    frames.forEach((frame, index) => frame.toggleAttribute("hidden", index !== current));
    const caption = frames[current].querySelector(".caption");
    slider.setAttribute("aria-valuetext", caption?.textContent ?? "");
  };

  slider.addEventListener("input", show);
  for (const button of stepper.querySelectorAll("button")) {
    const step = Number(button.dataset.step);
    button.addEventListener("click", () => {
      // The slider starts at the wrong move, and keeps any value within its range.
      slider.value = step === 0 ? slider.defaultValue : String(slider.valueAsNumber + step);
      show();
    });
  }
  show();
  stepper.querySelector(".controls")?.removeAttribute("hidden");
}

/** @param {Element} box */
function wireCopyButton(box) {
  const command = box.querySelector("code");
  const button = box.querySelector("button");
  if (!command || !button) return;

  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(command);
      button.textContent = "Selected";
    }
  });
  button.addEventListener("blur", () => {
    button.textContent = "Copy";
  });
  button.hidden = false;
}

document.querySelectorAll(".stepper").forEach(wireStepper);
document.querySelectorAll(".reproduce").forEach(wireCopyButton);
