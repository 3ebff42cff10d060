# The site. scripts/docs gathers its pages, and hooks.py makes its navigation.
site_name: Orime
docs_dir: !ENV ORIME_SITE_PAGES
use_directory_urls: false # So that links work without a server.
theme:
  name: readthedocs
  custom_dir: theme
  highlightjs: false # It would come from the network.
  navigation_depth: 2
extra_css: [site.css]
hooks: [hooks.py]
markdown_extensions:
  - toc: {permalink: "#"}
  - codehilite: {guess_lang: false, noclasses: true, pygments_style: friendly}
