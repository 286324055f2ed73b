// Wires each `.controls` block to the widget that its `data-for` names. An input with `data-setting` changes that
// world setting, and one with `data-attribute` sets that attribute.
for (const controls of document.querySelectorAll('.controls')) {
  const terrain = document.getElementById(controls.dataset.for);
  controls.addEventListener('input', ({ target }) => {
    const { setting, attribute } = target.dataset;
    if (setting) terrain.update({ [setting]: target.valueAsNumber });
    else terrain.setAttribute(attribute, target.value);
    target.parentElement.querySelector('output')?.replaceChildren(target.value);
  });
}
