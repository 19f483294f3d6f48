# The same kit from conda-forge. In this folder:
#   conda env create -f environment.yml && conda activate comanifold-lite
#   comanifold-lite lessons my-lessons && jupyter lab my-lessons/00_tour.ipynb
name: comanifold-lite
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - charset-normalizer>=3.3
  - cloudpickle>=3.0
  - ipykernel>=6.29,!=7.0.*
  - ipython>=8.24
  - ipywidgets>=8.1
  - joblib>=1.4
  - jupyterlab>=4.2
  - matplotlib-base>=3.9
  - nbformat>=5.10
  - numba>=0.61
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.3
  - pooch>=1.8
  - python-calamine>=0.12
  - scikit-learn>=1.6
  - scipy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - traitlets>=5.14
  - pip
  - pip:
      - --editable .
