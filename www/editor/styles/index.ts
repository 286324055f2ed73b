import base from './base.css' with { type: 'text' };
import controls from './controls.css' with { type: 'text' };
import curve from './curve.css' with { type: 'text' };
import folds from './folds.css' with { type: 'text' };
import hood from './hood.css' with { type: 'text' };
import layout from './layout.css' with { type: 'text' };
import overlays from './overlays.css' with { type: 'text' };
import panel from './panel.css' with { type: 'text' };
import tabs from './tabs.css' with { type: 'text' };

export function addStyles(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync([base, controls, curve, panel, folds, tabs, hood, overlays, layout].join(''));
  document.adoptedStyleSheets = [sheet];
}
