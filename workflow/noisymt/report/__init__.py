"""The page, the formats of tables and the style of figures. It knows no analysis by name."""
