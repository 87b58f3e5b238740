"""Every game as a PettingZoo AEC environment. It needs the extra `pettingzoo`."""

from rollwright_core.pettingzoo.environment import Environment, env

__all__ = ["Environment", "env"]
