const charts = [...document.querySelectorAll(".chart")].map((element) => ({
  element,
  ...JSON.parse(element.firstElementChild.textContent),
}));

// The figures have no colours of their own for text and rules, so they take the page's.
function draw() {
  const page = getComputedStyle(document.body);
  const axis = { gridcolor: page.getPropertyValue("--rule"), zeroline: false };
  for (const { element, data, layout } of charts) {
    const themed = {
      ...layout,
      font: { color: page.color, family: page.fontFamily },
      paper_bgcolor: page.backgroundColor,
      xaxis: { ...axis, showgrid: false, ...layout.xaxis },
      yaxis: { ...axis, ...layout.yaxis },
    };
    Plotly.react(element, data, themed, config);
  }
}

draw();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
matchMedia("print").addEventListener("change", draw);
