// A functional map is a linear map between the modes of two surfaces (Ovsjanikov et al., 2012).
#pragma once

#include <vector>

#include "surfaces/matching/model.hpp"

namespace flexform::surfaces {

// The least-squares C in target_modes[images] = samples.modes x C, on the first `count` modes.
FloatMatrix fit_functional_map(const Samples& samples, const FloatMatrix& target_modes,
                               const std::vector<int>& images, Index count);

// Modes of b as functions that compare with those of a.
FloatMatrix pulled_back(const FloatView& modes, const FloatMatrix& functional);

// Walks along the graph from `point` to one whose row is locally nearest to the query.
int descend(const Graph& graph, const FloatMatrix& rows, const float* query, int point);

}  // namespace flexform::surfaces
