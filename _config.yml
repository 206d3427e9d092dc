title: Bayesian Optimization in High Dimensions
author: the book's contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_build, ".*", "**.ipynb_checkpoints", docs, tests, studies, benchmarks, homework, node_modules, README.md, CHANGELOG.md]

# Where Binder finds the notebooks. Left empty, they come from the CI environment or the git remote.
repository:
  url: ""
  branch: ""

execute:
  # Every notebook is run, by bookbuild/outputs.py: in parallel, and again when the core changes.
  execute_notebooks: "off"

bibtex_bibfiles: [references.bib]

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

sphinx:
  recursive_update: true
  local_extensions:
    bookbuild.extension: .
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_exercise
    - sphinx_proof
  config:
    autodoc_member_order: bysource
    autodoc_typehints: none
    toc_object_entries_show_parents: hide
    bibtex_default_style: plain
    bibtex_reference_style: author_year
    default_role: literal
    html_domain_indices: false  # no page links to the indices of modules and proofs
    mathjax_path: mathjax/tex-chtml.js  # a local copy, so that the book works offline
    mathjax3_config:
      chtml: {matchFontHeight: false, scale: 1.06}  # or the size depends on which font loads first
      options:
        menuOptions:
          settings:
            inTabOrder: false  # or Tab stops at every formula; its menu can turn that on
    myst_fence_as_directive: [demo, embed]  # which JupyterLab shows as plain blocks
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_code_prompt_show: Show code
    nb_code_prompt_hide: Hide code
    html_theme_options:
      back_to_top_button: false  # on a phone it lies over an explorer's controls
      navbar_persistent: []  # otherwise there are two search boxes, and the phone menu stays shut
