"""Fits the weights that sensors.perceive uses to join patches and to score regions."""
