"""From a fit to panels of marks. Every decision about a picture is made here, once, for all renderers.

A view is a function from a `context.SceneContext` to panels, with a row in `views.VIEWS`. The views that any model can
give lie here, those that need a function along x in `regression`, and those of one unknown in `quantity`.
"""
