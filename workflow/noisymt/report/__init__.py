"""From scores to tables and the report page."""
