const PAGE_HEIGHT = 975; // pixels between the margins of Letter, which is shorter than A4
const main = document.querySelector("main");

function fit() {
  const window_share = Math.min(1, document.documentElement.clientWidth / main.offsetWidth);
  main.style.setProperty("--to-window", window_share);
  if (main.classList.contains("one-page")) {
    // Nothing is ever cut: a report with many warnings is printed smaller.
    const height = main.lastElementChild.offsetTop + main.lastElementChild.offsetHeight;
    const share = PAGE_HEIGHT / (height - main.firstElementChild.offsetTop);
    main.style.setProperty("--to-page", share < 1.02 ? 0.97 * share : 1);
  }
}

const drawn = [...document.querySelectorAll("[data-figure]")].map((place) => {
  const { data, layout } = JSON.parse(place.dataset.figure);
  return Plotly.newPlot(place, data, layout, { staticPlot: true });
});
Promise.all(drawn).finally(() => {
  fit(); // only now, since plotly measures its labels on the screen
  addEventListener("resize", fit);
  main.addEventListener("input", fit);
  main.dataset.ready = "";
});
document.getElementById("print").addEventListener("click", () => print());
