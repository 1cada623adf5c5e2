"""The engine for one unknown, or for one in each of some groups: in closed form, or on a grid."""
