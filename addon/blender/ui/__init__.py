"""What the sidebar and the viewport show: overlays, reports and thumbnails."""
