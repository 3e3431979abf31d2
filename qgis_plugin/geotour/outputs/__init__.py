"""What an algorithm writes, and how QGIS loads and draws it."""
