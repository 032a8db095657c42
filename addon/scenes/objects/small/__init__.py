"""The small objects that people count by the handful. They are modelled in millimetres."""
