# The same kit from conda-forge. In this folder:
#   conda env create -f environment.yml && conda activate comanifold-lite
#   comanifold-lite lessons my-lessons && jupyter lab my-lessons/00_tour.ipynb
name: comanifold-lite
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.14
  - anywidget>=0.11
  - charset-normalizer>=3.5.2
  - cloudpickle>=3.1.2
  - ipykernel>=7.4
  - ipython>=9.17.1
  - ipywidgets>=8.1.9
  - joblib>=1.6
  - jupyterlab>=4.6.4
  - lazy-loader>=0.6
  - matplotlib-base>=3.11.2
  - narwhals>=2.27.1
  - nbformat>=5.11.1
  - numba>=0.65.1
  - numpy>=2.4.6
  - pandas>=3.0.6
  - pillow>=12.3
  - pooch>=1.9
  - scikit-learn>=1.9
  - scipy>=1.18.1
  - threadpoolctl>=3.7
  - tqdm>=4.70.1
  - traitlets>=5.16.1
  - pip
  - pip:
      - python-calamine>=0.12 # conda-forge has no build of it for Python 3.14
      - --editable .
