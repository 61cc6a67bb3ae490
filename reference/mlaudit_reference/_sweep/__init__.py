"""A grid of settings over several seeds: grid -> store -> measures -> tables and plot."""
