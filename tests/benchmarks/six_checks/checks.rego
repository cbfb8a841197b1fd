# Five of the six checks. Every form of the walk downstream that was tried took quadratic time, so OPA is spared it.
package six

rank := {"local": 0, "pinned_remote": 1, "open_remote": 2}

roles := {"evidence", "ledger", "report"}

valid_artifact(a) if {
	is_string(a.path)
	a.path != ""
	regex.match(`^[0-9a-f]{64}$`, a.digest)
	a.role in roles
	is_string(a.version)
	is_string(a.author)
	is_string(a.title)
	is_string(a.media_type)
	is_string(a.tool)
	is_number(a.size)
	a.size >= 0
	rank[a.exposure]
	is_boolean(a.blocked)
	is_number(object.get(a, "score", 0))
	every parent in a.derived_from { input.Artifact[parent] }
}

valid_claim(c) if {
	is_string(c.text)
	every support in c.supported_by { input.Artifact[support] }
}

valid_approval(a) if {
	input.Artifact[a.approves]
	is_string(a.digest)
}

valid_entry(e) if {
	input.Artifact[e.ledger]
	is_number(e.points)
}

faults contains ["SHAPE", id] if {
	some id, a in input.Artifact
	not valid_artifact(a)
}

faults contains ["SHAPE", id] if {
	some id, c in input.Claim
	not valid_claim(c)
}

faults contains ["SHAPE", id] if {
	some id, a in input.Approval
	not valid_approval(a)
}

faults contains ["SHAPE", id] if {
	some id, e in input.Entry
	not valid_entry(e)
}

faults contains ["MODE", id] if {
	some id, a in input.Artifact
	some parent in a.derived_from
	rank[a.exposure] < rank[input.Artifact[parent].exposure]
}

has_evidence(c) if {
	some support in c.supported_by
	input.Artifact[support].role == "evidence"
}

faults contains ["CLAIM", id] if {
	some id, c in input.Claim
	not has_evidence(c)
}

faults contains ["APPROVAL", id] if {
	some id, a in input.Approval
	a.digest != input.Artifact[a.approves].digest
}

# This has the form that OPA's comprehension indexing makes linear.
faults contains ["SUM", id] if {
	score := input.Artifact[id].score
	points := [value | input.Entry[row].ledger == id; value := input.Entry[row].points]
	score != sum(points)
}
