"""Nearest neighbours on a globe, in floating point."""
from math import atan, cos, pi, sin, sqrt

Port = tuple[float, float]
PORTS = [(i * 7919 % 1009 / 10 - 50, i * i * 31 % 1013 / 5 - 100) for i in range(1, 701)]


def rad(x: float) -> float:
    return x * pi / 180


def km(p: Port, q: Port) -> float:
    a = sin(rad(p[0] - q[0]) / 2) ** 2 + cos(rad(p[0])) * cos(rad(q[0])) * sin(rad(p[1] - q[1]) / 2) ** 2
    return 12742 * atan(sqrt(a / (1 - a)))


print(f"{sum(min(km(p, q) for q in PORTS if q != p) for p in PORTS):.2f}")
