package infer

import "strings"

// wholeFile names the node above a document's root.
const wholeFile = "#file"

// mostShapes limits their memory. Only a document that uses data as member names comes near it.
const mostShapes = 20_000

// shape summarizes the nodes at one path.
type shape struct {
	name                 string
	parent               *shape
	children             []*shape
	byName               map[string]*shape
	count                int
	lastParent           int // the parent's count when the last node was seen
	isRepeated, isNested bool
	hasText              bool
}

// shapeBuilder is the visitor that builds the shapes.
type shapeBuilder struct {
	at    *shape
	count int
}

func (s *shapeBuilder) open(name string) {
	parent := s.at
	if s.at = parent.byName[name]; s.at == nil {
		s.at, s.count = &shape{name: name, parent: parent, byName: map[string]*shape{}, lastParent: -1}, s.count+1
		if s.count <= mostShapes {
			parent.byName[name], parent.children = s.at, append(parent.children, s.at)
		}
	}
	s.at.count++
	s.at.isRepeated, s.at.lastParent = s.at.isRepeated || s.at.lastParent == parent.count, parent.count
}

func (s *shapeBuilder) close(n node) {
	left := s.at
	left.isRepeated, left.isNested = left.isRepeated || n.isListed, left.isNested || n.isNested
	left.hasText, s.at = left.hasText || !n.isNested && strings.TrimSpace(n.text) != "", left.parent
}

// below lists the single values under s, and the lists at which that search stops.
func (s *shape) below() (values, lists []*shape) {
	if s.isNested && s.hasText {
		return []*shape{s}, nil
	}
	if !s.isNested && (s.hasText || len(s.children) == 0) {
		values = append(values, s)
	}
	for _, child := range s.children {
		if child.isRepeated {
			lists = append(lists, child)
			continue
		}
		v, l := child.below()
		values, lists = append(values, v...), append(lists, l...)
	}
	return values, lists
}

// spellings lists where a value can be. One that is an object at times, such as {"$numberLong": "5"}, is also at that object's
// only member. It is nil if that object has more.
func (s *shape) spellings() []*shape {
	switch {
	case !s.isNested:
		return []*shape{s}
	case len(s.children) != 1 || s.children[0].isRepeated:
		return nil
	}
	if inner := s.children[0].spellings(); inner != nil {
		return append(inner, s)
	}
	return nil
}

// steps lead from an ancestor down to s.
func (s *shape) steps(from *shape) []string {
	if s == from {
		return nil
	}
	return append(s.parent.steps(from), s.name)
}

// weight is the number of values in a list and the lists within it.
func (s *shape) weight() int {
	values, lists := s.below()
	weight := s.count * len(values)
	for _, list := range lists {
		weight += list.weight()
	}
	return weight
}
