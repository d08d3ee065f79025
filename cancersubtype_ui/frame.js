// Saves the figure above a download button, with the plotly.js that Streamlit has loaded.
window.saveFigure ??= (event) => {
  const button = event.target.closest(".figure-downloads button");
  if (!button) return;
  const plot = button.closest(".stVerticalBlock").querySelector(".js-plotly-plot");
  const { format, file } = button.dataset;
  const { width, height } = plot.getBoundingClientRect();
  const scale = format === "png" ? 3 : 1; // about 300 dots an inch
  window.Plotly.downloadImage(plot, { format, filename: file, width, height, scale });
};
document.addEventListener("click", window.saveFigure);
