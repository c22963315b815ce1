"""The default matching without local detail, as a plain dynamic program in double precision."""

import numpy as np

STEPS = [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1)]


def unit_length(points, closed):
    ring = np.vstack([points, points[:1]]) if closed else np.asarray(points)
    return np.asarray(points) / np.linalg.norm(np.diff(ring, axis=0), axis=1).sum()


def cheapest_paths(a, b, closed, starts, rotations, offsets):
    """For each (start on a, start on b) and rotation of b: the squared geodesic length of the best
    path whose j - i stays within `offsets`, and the sum of weight * chord_a chord_b^T along it."""
    z, n = a.shape
    segments = z if closed else z - 1
    on_a, on_b = np.transpose(starts)
    lanes = np.arange(len(offsets))
    trials = np.arange(len(starts))[:, None]
    turned = np.einsum("krc,jc->kjr", rotations, b)

    cost = np.full((segments + 1, len(starts), len(offsets)), np.inf)
    cost[0][:, offsets == 0] = 0
    choice = np.zeros(cost.shape, dtype=int)
    for i in range(1, segments + 1):
        j = on_b[:, None] + i + offsets
        for step, (di, dj) in enumerate(STEPS):
            if di > i:
                continue
            chord_a = a[(on_a + i) % z] - a[(on_a + i - di) % z]
            chord_b = turned[trials, j % z] - turned[trials, (j - dj) % z]
            earlier = lanes + di - dj
            inside = (earlier >= 0) & (earlier < len(offsets))
            total = np.where(inside, cost[i - di][:, earlier % len(offsets)], np.inf)
            total = total + ((chord_a[:, None] - chord_b) ** 2).sum(-1) / ((di + dj) / 2)
            choice[i][total < cost[i]] = step
            cost[i] = np.minimum(cost[i], total)

    covariance = np.zeros((len(starts), n, n))
    i, j = np.full((2, len(starts)), segments)
    while i.any():
        di, dj = np.array(STEPS)[choice[i, trials[:, 0], j - i - offsets[0]]].T * (i > 0)
        chord_a = a[(on_a + i) % z] - a[(on_a + i - di) % z]
        chord_b = b[(on_b + j) % z] - b[(on_b + j - dj) % z]
        weight = 2 / np.maximum(di + dj, 1)
        covariance += np.einsum("k,kr,kc->krc", weight, chord_a, chord_b)
        i, j = i - di, j - dj
    return segments * cost[-1][:, offsets == 0][:, 0], covariance


def best_rotations(covariance):
    u, _, vt = np.linalg.svd(covariance)
    u[..., -1] *= np.linalg.det(u @ vt)[:, None]
    return u @ vt


def best_over_all_starts(a, b, offsets, passes=3):
    """The least geodesic length between two closed curves that run the same way."""
    z = len(a)
    # No step is longer than three, so every closed path visits one of three neighbouring samples.
    starts = [(i, j) for i in range(3) for j in range(z)]
    a, b = a - a.mean(0), b - b.mean(0)
    covariance = np.array([np.roll(a, -i, 0).T @ np.roll(b, -j, 0) for i, j in starts])
    for _ in range(passes):
        squared, covariance = cheapest_paths(
            a, b, True, starts, best_rotations(covariance), offsets
        )
    return np.sqrt(squared.min())
