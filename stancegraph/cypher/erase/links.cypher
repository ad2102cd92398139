// The links that spell any of some handles.
// :param {handles: ["jack"]}
MATCH (link:Link) WHERE any(handle IN $handles WHERE toLower(link.url) CONTAINS handle)
RETURN link.url AS url
