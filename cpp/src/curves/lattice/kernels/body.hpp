// The kernels, in terms of a vector type `Floats` of `kLanes` lanes and its operations. Each
// instruction set defines those and includes this file inside an unnamed namespace. Nothing from
// the standard library or Eigen may be used here: the linker could pick this copy of a shared
// inline function for a processor that cannot run it.

template <int Dimension>
void sum_chords_in(const Chords job) {
  const int n = Dimension > 0 ? Dimension : job.dimension;
  Floats scales[kLongestStep];
  for (int span = 0; span < kLongestStep; ++span) scales[span] = broadcast(job.span_scales[span]);
  for (int r = 0; r < n; ++r) {
    const float* factors = job.transform + r * n;
    for (int i = 0; i < job.count; i += kLanes) {
      const float* last = job.segments + i + kLongestStep - 1;
      Floats turned[kLongestStep];
      for (int back = 0; back < kLongestStep; ++back) {
        turned[back] = multiply(broadcast(factors[0]), load(last - back));
        for (int c = 1; c < n; ++c) {
          turned[back] = add(turned[back],
                             multiply(broadcast(factors[c]), load(last - back + c * job.stride)));
        }
      }
      for (int span = 0; span < kLongestStep; ++span) {
        if (span > 0) turned[span] = add(turned[span], turned[span - 1]);
        store(job.chords + span * job.span_stride + r * job.stride + i,
              multiply(turned[span], scales[span]));
      }
    }
  }
}

void sum_chords(const Chords& job) {
  if (job.dimension == 2) return sum_chords_in<2>(job);
  if (job.dimension == 3) return sum_chords_in<3>(job);
  sum_chords_in<0>(job);
}

template <int Dimension, int S>
inline Floats chord_gap(const float* a, const float* b, int dimension, int stride) {
  if (Dimension > 0) dimension = Dimension;
  a += (kSteps[S].di - 1) * dimension * stride;
  b += (kSteps[S].dj - 1) * dimension * stride;
  Floats gap = subtract(broadcast(*a), load(b));
  Floats sum = multiply(gap, gap);
  for (int c = 1; c < dimension; ++c) {
    gap = subtract(broadcast(a[c * stride]), load(b + c * stride));
    sum = add(sum, multiply(gap, gap));
  }
  return sum;
}

// The cost of arriving by step S, tagged with S. The shortest step has weight 1.
template <int Dimension, bool Detail, int S>
inline Floats arrive(const Band& band, int node, int lane, const float* entry, Floats detail) {
  constexpr int di = kSteps[S].di, dj = kSteps[S].dj;
  Floats cost = chord_gap<Dimension, S>(band.a_chords + node, band.b_chords + node + lane,
                                        band.dimension, band.stride);
  if (S > 0) cost = multiply(cost, broadcast(band.step_weights[di + dj - 2]));
  const float* row = entry - di * (band.lanes + kBlock);
  // The last row is still on its way to memory, where only whole vectors can be read without delay.
  Floats earlier;
  if constexpr (dj > 1) {
    earlier = load_before<dj - 1>(row);
  } else {
    earlier = load(row + di - 1);
  }
  if (Detail) earlier = add(earlier, multiply(detail, broadcast((di + dj) / 2.0f)));
  return tag(add(earlier, cost), S);
}

// Leaves each node's cost in its entry. In one loop with the steps, the chain of dependent
// operations would be too long for the processor to overlap.
void fill_detail(const Band band) {
  for (int node = 1; node <= band.rows; ++node) {
    for (int lane = 0; lane < band.lanes; lane += kLanes) {
      const Floats difference =
          detail_difference(band.a_detail + node, band.b_detail + node + lane, band.stride);
      store(band.costs + node * (band.lanes + kBlock) + lane,
            multiply(difference, broadcast(band.detail_weight)));
    }
  }
}

template <int Dimension, bool Detail>
void fill_rows(const Band band) {
  for (int node = 1; node <= band.rows; ++node) {
    for (int lane = 0; lane < band.lanes; lane += kLanes) {
      float* entry = band.costs + node * (band.lanes + kBlock) + lane;
      const Floats detail = load(entry);
      const Floats by_two = minimum(arrive<Dimension, Detail, 1>(band, node, lane, entry, detail),
                                    arrive<Dimension, Detail, 2>(band, node, lane, entry, detail));
      const Floats by_three =
          minimum(arrive<Dimension, Detail, 3>(band, node, lane, entry, detail),
                  arrive<Dimension, Detail, 4>(band, node, lane, entry, detail));
      store(entry, minimum(arrive<Dimension, Detail, 0>(band, node, lane, entry, detail),
                           minimum(by_two, by_three)));
    }
  }
}

template <int Dimension>
void fill_dimension(const Band& band) {
  if (band.a_detail) return fill_rows<Dimension, true>(band);
  fill_rows<Dimension, false>(band);
}

void fill_band(const Band& band) {
  if (band.a_detail) fill_detail(band);
  if (band.dimension == 2) return fill_dimension<2>(band);
  if (band.dimension == 3) return fill_dimension<3>(band);
  fill_dimension<0>(band);
}

void correlate(const float* a, const float* b, int count, int shifts, float* sums) {
  constexpr int kVectors = kBlock / kLanes;
  for (int shift = 0; shift < shifts; shift += kBlock) {
    Floats totals[kVectors];
    for (Floats& total : totals) total = broadcast(0);
    for (int i = 0; i < count; ++i) {
      for (int v = 0; v < kVectors; ++v) {
        totals[v] = add(totals[v], multiply(broadcast(a[i]), load(b + i + shift + v * kLanes)));
      }
    }
    for (int v = 0; v < kVectors; ++v) store(sums + shift + v * kLanes, totals[v]);
  }
}
