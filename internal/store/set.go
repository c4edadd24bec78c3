package store

import "math/bits"

// An idSet has a bit for each id, as has_bit takes it. With a word that every issue has, a join takes ten times as long.
type idSet []byte

// setOf never returns nil.
func setOf(ids []int64) idSet { return idSet{}.with(ids, true) }

// with puts ids into the set, or takes them out.
func (s idSet) with(ids []int64, in bool) idSet {
	for _, id := range ids {
		s = append(s, make(idSet, max(0, int(id/8)+1-len(s)))...)
		if s[id/8] &^= 1 << (id % 8); in {
			s[id/8] |= 1 << (id % 8)
		}
	}
	return s
}

// and keeps the ids that the other set has too.
func (s idSet) and(other idSet) idSet {
	s = s[:min(len(s), len(other))]
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

func (s idSet) size() (n int64) {
	for _, b := range s {
		n += int64(bits.OnesCount8(b))
	}
	return n
}

// ids never returns nil.
func (s idSet) ids() []int64 {
	ids := []int64{}
	for i, b := range s {
		for ; b != 0; b &= b - 1 {
			ids = append(ids, int64(i*8+bits.TrailingZeros8(b)))
		}
	}
	return ids
}
