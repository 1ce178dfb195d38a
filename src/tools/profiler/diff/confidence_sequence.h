/* SPDX-License-Identifier: MIT */

/*
 * A confidence interval for a mean that may be looked at after every new value.
 *
 * An ordinary t-interval is wrong 5% of the time for a number of values that
 * was fixed beforehand. Whoever adds values until the interval gives an answer
 * is wrong far more often. A confidence sequence is a little wider, and in
 * return the chance that it misses the mean at any point at all is bounded.
 *
 * This one inverts the scale-invariant Gaussian mixture martingale of Wang and
 * Ramdas, "Anytime-valid t-tests and confidence sequences for Gaussian means
 * with unknown variance", Sequential Analysis 44(1), 2025 (arXiv:2310.03722).
 * The proof assumes normal values. Differences between paired
 * runs are symmetric with heavy tails, and for those a t-statistic errs on the
 * safe side, because an outlier widens the interval more than it moves the
 * mean. tests/analysis/test_change.c measures the error rates on such series.
 */

#pragma once

/* Returns the radius of a confidence interval for the mean of `count` values
 * that stays valid if it is checked after every new value. The radius is in
 * standard deviations of the values (with `count` as the divisor), and is
 * infinite for too few values. `precision` is c squared in Wang and Ramdas
 * (arXiv:2310.03722). Any `precision` that is chosen before the values are seen
 * gives a valid interval. With a smaller one, fewer values are needed to detect
 * an effect that is large compared with the noise, and more to detect a small
 * effect. */
double confidence_radius(unsigned count, double error_rate, double precision);
