"""Fitting, augmentation, calibration, baselines and evaluation."""
