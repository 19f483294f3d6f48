// The viewer's fixed parts. Nothing of the user's goes in here.
const MAPS = AXES.map(
  (axis) => `
  <section class="cx-map cx-${axis}s">
    <div class="cx-bar">
      <b>${axis}s</b>
      <label>color <select name="${axis}_color" aria-label="color ${axis}s"></select></label>
      <label>clusters
        <select name="${axis}_clusters" aria-label="${axis} clusters"></select></label>
    </div>
    <div class="cx-plot" aria-label="map of the ${axis}s"></div>
    <div class="cx-legend"></div>
  </section>`,
);

const MARKUP = `
  <header>
    <input type="search" name="search" placeholder="Search labels" aria-label="search">
    <button name="clear" title="Select nothing (Escape)">Clear</button>
    <label title="How strongly the copy's rows are smoothed">γ rows
      <input type="range" name="row_level"><output></output></label>
    <label title="How strongly the copy's columns are smoothed">γ columns
      <input type="range" name="column_level"><output></output></label>
    <label class="cx-alpha" title="Below 0, fine scales count most in the maps">α
      <input type="range" name="alpha"><output></output></label>
    <span class="cx-no-alpha"></span>
    <select name="plane" aria-label="coordinates"></select>
  </header>
  <section class="cx-heat">
    <b>Table</b><b>Smoothed</b>
    <div class="cx-plot" aria-label="heatmaps"></div>
    <div class="cx-key"></div>
  </section>
  ${MAPS.join("")}
  <aside aria-live="polite" tabindex="0">
    <div class="cx-about-rows"></div>
    <div class="cx-about-columns"></div>
    <div class="cx-summary"></div>
  </aside>
  <div class="cx-tip" role="tooltip" hidden></div>`;
