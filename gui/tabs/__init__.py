"""The study views: pages beside the plot that explain the SVM with tables, formulas and charts.
They are grouped into tabs, which solver/study/tabs.py lists."""
