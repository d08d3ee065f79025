const PAGE_HEIGHT = 975; // pixels between the margins of Letter, which is shorter than A4
const SPARE = 0.97; // lines may break differently at another size
const LARGEST_ZOOM = 1.3; // on a screen, print-sized type is hard to read
const main = document.querySelector("main");

function fit() {
  main.style.setProperty("--to-window", 1);
  if (main.classList.contains("one-page")) {
    // Nothing is ever cut: a report with many warnings is printed smaller.
    const top = main.firstElementChild.getBoundingClientRect().top;
    const share = PAGE_HEIGHT / (main.lastElementChild.getBoundingClientRect().bottom - top);
    main.style.setProperty("--to-page", Math.min(1, SPARE * share));
  }
  const room = document.documentElement.clientWidth / main.offsetWidth;
  main.style.setProperty("--to-window", Math.min(LARGEST_ZOOM, room));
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
