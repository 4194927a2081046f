"""Which errors go together: a mixture of kinds of writers, fitted by expectation-maximisation."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np

from noisymt.noise.model import Writer
from noisymt.noise.sites import HABITS, Habit, Site

MOST_WRITERS, POSTS_FOR_A_WRITER = 8, 50
ROUNDS, LAST_ROUNDS = 60, 5
PRIOR = 0.25  # The precision of a Gaussian prior on each writer's log odds.


def fitted_writers(sites: Sequence[list[Site]], errors: Sequence[Counter[Habit]]) -> list[Writer]:
    """Takes each post's sites, and how many errors of each habit it has."""
    counts, habits, log_odds = _binned(sites)
    made = np.array([[post[habit] for habit in HABITS] for post in errors], float)
    of_habit = np.eye(len(HABITS))[habits]
    made = np.minimum(made, counts @ of_habit)
    size = min(MOST_WRITERS, 1 + len(sites) // POSTS_FOR_A_WRITER)
    membership = np.random.default_rng(0).dirichlet(np.ones(size), len(sites))
    shifts = np.zeros((size, len(HABITS)))

    def step(seen: np.ndarray, wanted: np.ndarray, axis: tuple[int, ...] = ()) -> np.ndarray:
        """Of Newton's method, towards the `wanted` errors. Writers share one step along `axis`."""
        chances = 1 / (1 + np.exp(-log_odds - shifts[:, habits]))
        slope = (wanted - (seen * chances) @ of_habit).sum(axis)
        curvature = ((seen * chances * (1 - chances)) @ of_habit).sum(axis) + PRIOR
        return np.asarray(np.clip(slope / curvature, -1, 1))

    for _ in range(ROUNDS):
        shifts += step(membership.T @ counts, membership.T @ made - PRIOR * shifts)
        fit = made @ shifts.T - counts @ np.logaddexp(0, log_odds + shifts[:, habits]).T
        fit += np.log(membership.mean(axis=0) + 1e-12)
        membership = np.exp(fit - np.logaddexp.reduce(fit, axis=1, keepdims=True))
    # Careless writers post short lines, but here any writer gets any line. Keep the totals.
    shares = membership.mean(axis=0)
    for _ in range(LAST_ROUNDS):
        shifts += step(np.outer(shares, counts.sum(0)), np.outer(shares, made.sum(0)), axis=(0,))
    return [
        Writer(share=share, odds=dict(zip(HABITS, np.exp(shift).round(4).tolist(), strict=True)))
        for share, shift in zip(shares.round(4).tolist(), shifts, strict=True)
        if share
    ]


def _binned(sites: Sequence[list[Site]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each post's count of sites in each bin, and each bin's habit and log odds."""
    bins: dict[tuple[Habit, float], tuple[int, float]] = {}
    posts = [
        [bins.setdefault((s.habit, round(log(s.odds), 1)), (len(bins), s.odds))[0] for s in post]
        for post in sites
    ]
    counts = np.array([np.bincount(np.array(post, int), minlength=len(bins)) for post in posts])
    habits = np.array([HABITS.index(habit) for habit, _ in bins], int)
    return counts.astype(float), habits, np.log([odds for _, odds in bins.values()])
