// The files of a Component. They stand apart, so that a run can know their names without loading the search.
export const COMPONENT_FILE = 'kustomization.yaml';
export const NEW_OBJECTS_FILE = 'new-objects.yaml';
