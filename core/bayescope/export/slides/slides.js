"use strict";

const STEP_MILLISECONDS = 600;
const SWIPE_PIXELS = 50;
const SMALLEST_LABEL = 0.7; // of its usual size

const slides = [...document.querySelectorAll("section")];
const last = slides.length - 1;
const [back, next, play, slider, place, captions, marks, more] =
  ["back", "next", "play", "slider", "place", "captions", "marks", "more"].map((id) => document.getElementById(id));
const main = document.querySelector("main");
let current = 0;
let player = null;

const fits = () => main.scrollHeight <= main.clientHeight + 1;
const captionOf = (slide) => slide.querySelector(".caption");
const hasOwnCaption = (slide) => captionOf(slide).classList.contains("own");

// Shows every n-th label, for the least n at which no two touch.
function thin(ticks) {
  const labels = [...ticks.children];
  const boxes = labels.map((label) => label.getBoundingClientRect());
  const touch = (a, b) => b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  let stride = 1;
  while (boxes.some((box, number) => number % stride === 0 && touch(box, boxes[number + stride]))) stride += 1;
  labels.forEach((label, number) => (label.style.visibility = number % stride ? "hidden" : ""));
}

function shrink(label) {
  label.style.fontSize = "";
  const share = Math.min(label.clientWidth / label.scrollWidth, label.clientHeight / label.scrollHeight);
  if (share < 1) label.style.fontSize = `${Math.max(0.98 * share, SMALLEST_LABEL)}em`;
}

function hintAtMore() {
  more.hidden = fits() || main.scrollTop > 0;
}

function fitToScreen() {
  slides[current].querySelectorAll(".ticks").forEach(thin);
  slides[current].querySelectorAll(".axis p").forEach(shrink);
  hintAtMore();
}

function show(number) {
  current = Math.max(0, Math.min(number, last));
  const slide = slides[current];
  for (const each of slides) each.classList.toggle("shown", each === slide);
  captions.firstChild.textContent = captionOf(slide).textContent;
  captions.firstChild.className = captionOf(slide).className;
  captions.scrollTop = 0;
  place.textContent = `Step ${slide.dataset.step} of ${slides[last].dataset.step}`;
  slider.value = current;
  slider.setAttribute("aria-valuetext", place.textContent);
  back.setAttribute("aria-disabled", current === 0);
  next.setAttribute("aria-disabled", current === last);
  fitToScreen();
}

function pause() {
  clearInterval(player);
  player = null;
  play.textContent = "Play";
  history.replaceState(null, "", `#${current + 1}`); // so that a reload or a link comes back here
}

function goTo(number) {
  show(number);
  pause();
}

function playOn() {
  show(current + 1);
  if (current === last || hasOwnCaption(slides[current])) pause();
}

function playOrPause() {
  if (player !== null) return pause();
  play.textContent = "Pause";
  player = setInterval(playOn, STEP_MILLISECONDS);
  if (current === last) show(0);
  else playOn();
}

const goBack = () => goTo(current - 1);
const goOn = () => goTo(current + 1);
const goToAddress = () => show((parseInt(location.hash.slice(1), 10) || 1) - 1);
const KEYS = {
  ArrowRight: goOn,
  PageDown: goOn,
  " ": goOn,
  ArrowLeft: goBack,
  PageUp: goBack,
  Home: () => goTo(0),
  End: () => goTo(last),
  p: playOrPause,
  P: playOrPause,
};
// Some clickers send these. They scroll instead if the plots do not fit.
const SCROLLING_KEYS = { ArrowDown: goOn, ArrowUp: goBack };

function onKey(event) {
  const action = KEYS[event.key] || (fits() && SCROLLING_KEYS[event.key]);
  const pressesButton = event.key === " " && event.target.matches("button");
  if (!action || pressesButton || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
}

function watchSwipes(surface) {
  let start = null;
  const begin = (event) => (start = event.touches.length === 1 ? event.touches[0] : null);
  surface.addEventListener("touchstart", begin, { passive: true });
  surface.addEventListener("touchend", (event) => {
    if (!start || visualViewport.scale > 1.01) return; // on a magnified page, a swipe pans
    const across = event.changedTouches[0].clientX - start.clientX;
    const down = event.changedTouches[0].clientY - start.clientY;
    if (Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) goTo(current - Math.sign(across));
  });
}

slides.forEach((slide, number) => {
  // Unseen copies give the captions the height of the longest, so that the plots hold still.
  captions.appendChild(captionOf(slide).cloneNode(true)).classList.add("spacer");
  if (hasOwnCaption(slide)) marks.appendChild(document.createElement("i")).style.left = `${(100 * number) / last}%`;
});
slider.max = last;
slider.addEventListener("input", () => show(slider.valueAsNumber));
slider.addEventListener("change", pause);
back.addEventListener("click", goBack);
next.addEventListener("click", goOn);
play.addEventListener("click", playOrPause);
addEventListener("keydown", onKey);
addEventListener("resize", fitToScreen);
main.addEventListener("scroll", hintAtMore);
addEventListener("hashchange", goToAddress);
[captions, main].forEach(watchSwipes);
document.documentElement.classList.add("live");
goToAddress();
