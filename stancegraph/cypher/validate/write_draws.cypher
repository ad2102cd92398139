// Record that users were drawn for a sample. The three lists run in step, one place for each sample,
// so that drawing another never orphans a sheet that coders are still filling in.
// :param {rows: [{node: 1, code: "BCDF-GHJKL", stratum: "pro", population: 120}]}
UNWIND $rows AS row
MATCH (user) WHERE id(user) = row.node AND NOT row.code IN coalesce(user.sample_codes, [])
SET user.sample_codes = coalesce(user.sample_codes, []) + row.code,
    user.sample_strata = coalesce(user.sample_strata, []) + row.stratum,
    user.sample_populations = coalesce(user.sample_populations, []) + row.population
