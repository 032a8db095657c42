"""Drop objects into a heap, one after another, in millimetres and without Blender.

The same seed must give the same heap on every machine and on both back ends. So all inputs are rounded first, and
the code keeps to operations that IEEE 754 defines exactly: +, −, ×, ÷ and square roots, in a written order. It has no
matrix products, sums of float arrays or trigonometry, whose last bits differ between builds of numpy.
"""
