// Record that a step has begun. Its last result, and every result built on that, stop being current.
// :param {id: "a-run", step: "train", settings: "{}", versions: "{}", built_on: []}
CALL () {
  MATCH (:Run {step: $step, current: true})<-[:BUILT_ON*0..]-(outdated:Run)
  SET outdated.current = false
}
WITH COUNT { (:Run) } + 1 AS number
CREATE (run:Run {id: $id, number: number, step: $step, started: datetime(), complete: false, current: false,
                 settings: $settings, versions: $versions})
WITH run
MATCH (basis:Run) WHERE basis.id IN $built_on
CREATE (run)-[:BUILT_ON]->(basis)
