def merge(grove, project, into):
    return grove.call("POST", "/v1/project-merges", **{"from": project, "into": into})


def unmerge(grove, project):
    return grove.call("DELETE", "/v1/project-merges/{id}", project)


def slugs(grove):
    return [project["slug"] for project in grove.call("GET", "/v1/projects")["projects"]]


def brief(grove, project):
    return grove.call("GET", "/v1/resume", project=str(project))
