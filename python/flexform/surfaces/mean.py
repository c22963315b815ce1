"""The mean of some surfaces, and the correspondence across them that it rests on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flexform._core import surfaces as core
from flexform.base.landmarks import with_landmarks
from flexform.base.meshes import Mesh, as_pair
from flexform.base.types import Floats
from flexform.surfaces.match import carry
from flexform.surfaces.prepared import PreparedSurface, without_models


@dataclass(frozen=True, eq=False)
class SurfaceMean:
    """The mean of some surfaces.

    Attributes
    ----------
    shape : (vertices, faces) pair
        On the mesh of the most central specimen, and in the pose, hand and size of the first. With
        ``keep_size`` it has the size of the data.
    aligned : (specimens, vertices, 3) array
        Each specimen on the faces of the mean, and lying over it.
    distances : (specimens,) array
        The root-mean-square distance from the mean's vertices to each specimen's.
    transforms : (specimens, 4, 4) array
        What lays each specimen's own vertices over the mean, in homogeneous coordinates.
    mirrored, reliable : (specimens,) arrays of bool
        As in a match, from the mean to each specimen.
    normals : (vertices, 3) array
        Outward, on the mean.
    converged : bool
        Whether the mean settled within ``max_iter`` steps.
    n_iter : int
        The steps taken.
    """

    shape: Mesh
    aligned: Floats
    distances: Floats
    transforms: Floats
    mirrored: NDArray[np.bool_]
    reliable: NDArray[np.bool_]
    normals: Floats
    converged: bool
    n_iter: int
    _specimens: list[PreparedSurface] = field(repr=False)

    @classmethod
    def from_core(cls, mean: core.Mean, specimens: Sequence[PreparedSurface]) -> Self:
        shape, members = as_pair(mean.shape), mean.aligned
        aligned = np.array([member.points for member in members])
        transforms = np.tile(np.eye(4), (len(members), 1, 1))
        transforms[:, :3, :3] = [member.scale * member.rotation for member in members]
        transforms[:, :3, 3] = [member.shift for member in members]
        return cls(
            with_landmarks(shape, mean.landmarks) if len(mean.landmarks) else shape,
            aligned,
            np.linalg.norm(aligned - shape[0], axis=(1, 2)) / np.sqrt(len(shape[0])),
            transforms,
            np.array([member.mirrored for member in members]),
            np.array([member.reliable for member in members]),
            mean.normals.copy(),
            mean.converged,
            mean.iterations,
            [without_models(specimen) for specimen in specimens],
        )

    def of_group(self, group: Any) -> Mesh:
        """The mean of some of the specimens, on the same faces.

        Parameters
        ----------
        group : positions among the specimens, a mask over them, or one position
        """
        if not np.size(group) or not len(members := self.aligned[np.atleast_1d(group)]):
            raise ValueError("a group needs at least one specimen")
        return members.mean(axis=0), self.shape[1]

    def difference(self, first: Any, second: Any) -> Floats:
        """At each vertex of the mean, how far the second group lies outside the first.

        It is negative where the second lies inside, and is in the units of the mean. The groups are
        as for `of_group`.
        """
        shifts = self.of_group(second)[0] - self.of_group(first)[0]
        return np.asarray((shifts * self.normals).sum(axis=1))

    def transfer(self, points: ArrayLike, source: int | None = None) -> Floats:
        """Carry points, such as landmarks, to every specimen in its own coordinates.

        Parameters
        ----------
        points : (k, 3) array
        source : int, optional
            The specimen that the points are on. By default they are on the mean.

        Returns
        -------
        (specimens, k, 3) array
        """
        on_mean = points if source is None else self.to_mean(points, source)
        return np.array(
            [
                carry(self.shape, specimen, self._on_specimen(i), on_mean)
                for i, specimen in enumerate(self._specimens)
            ]
        )

    def to_mean(self, points: ArrayLike, source: int) -> Floats:
        """Carry points from one specimen, in its own coordinates, to the mean."""
        return carry((self._on_specimen(source), self.shape[1]), self.shape, self.shape[0], points)

    def laid_over(self, position: int) -> Mesh:
        """A specimen with its own vertices and faces, moved to lie over the mean."""
        vertices, faces = self._specimens[position].mesh
        transform = self.transforms[position]
        if faces is not None and self.mirrored[position]:  # or it would be inside out
            faces = faces[:, ::-1]
        return vertices @ transform[:3, :3].T + transform[:3, 3], faces

    def _on_specimen(self, position: int) -> Floats:
        """The vertices of the mean, at their places on a specimen as it was given."""
        transform = self.transforms[position]
        moved = self.aligned[position] - transform[:3, 3]
        return np.asarray(moved @ np.linalg.inv(transform[:3, :3]).T)
