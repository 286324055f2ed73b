site_name: Field notes
# Instant navigation reads the sitemap, which needs the site's address.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]
theme:
  name: material
  font: false
  features:
    - navigation.instant
    - navigation.footer
nav:
  - index.md
  - coast.md
extra_javascript:
  - path: endless-terrain/endless-terrain.js
    type: module
