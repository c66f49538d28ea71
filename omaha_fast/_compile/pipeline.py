"""Compile a kernel and its helpers as one piece.

Left to itself, numba optimises each helper and makes machine code of it, once for each kind of
caller, and then does both again as part of the kernel. Here a helper is only translated to LLVM's
instructions, once for each list of argument types, and LLVM does its work once, on the kernel.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite.binding import Linkage
from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, fold_arguments, infer_global

from .helpers import unregistered

# Nothing allocates (`_nrt=False`), so no reference counting lands in an inner loop.
OPTIONS = {"error_model": "numpy", "_nrt": False, "fastmath": False}


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    """numba's own steps, which end in a `_KernelLibrary`."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        register_helpers()  # only now, as a kernel that is read from the cache has no use for them
        super().__init__(*arguments, **named)

    def define_pipelines(self) -> Any:
        name = self.state.func_id.func_qualname
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), name)
        self.state.library.enable_object_caching()
        return super().define_pipelines()


def register_helpers() -> None:
    """Let compiled code call the helpers of all the modules that are imported so far."""
    with global_compiler_lock:
        while unregistered:
            function, inline = unregistered.pop()
            _register(function, {"forceinline": inline, **OPTIONS})


def _register(function: Callable[..., Any], options: dict[str, Any]) -> None:
    """Let compiled code call `function`, which is translated with these options of `numba.njit`."""
    parameters = inspect.signature(function)

    @cache
    def signature_for(argument_types: tuple[Any, ...]) -> Any:
        return _translate(function, argument_types, options).replace(pysig=parameters)

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(function)

        def generic(self, positional: Any, named: Any) -> Any:
            return signature_for(_in_order(parameters, positional, named))

    infer_global(function, types.Function(Template))


def _in_order(parameters: inspect.Signature, positional: Any, named: Any) -> tuple[Any, ...]:
    """The type of the argument for each parameter."""
    return fold_arguments(
        parameters,
        positional,
        named,
        normal_handler=lambda place, parameter, kind: kind,
        default_handler=lambda place, parameter, default: types.Omitted(default),
        stararg_handler=lambda place, parameter, kinds: types.StarArgTuple(kinds),
    )


def _translate(
    function: Callable[..., Any], argument_types: tuple[Any, ...], options: dict[str, Any]
) -> Any:
    """Give numba the helper's instructions, to link into its callers. Return its signature."""
    typing, target = cpu_target.typing_context, cpu_target.target_context
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, {"nopython": True, **options})
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    library = _HelperLibrary(target.codegen(), function.__qualname__)
    result = compiler.compile_extra(
        typing, target, function, argument_types, None, flags, locals={}, library=library
    )
    target.insert_user_function(function, result.fndesc, [library])
    return result.signature


# These use numba's private methods, which is why pyproject.toml caps its version.
class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """The passes over the whole module do all of this again."""
        module.data_layout = str(self.codegen.target_data)

    def _optimize_final_module(self) -> None:
        """Leave out numba's first round, which is for reference counts and spoils some loops."""
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal  # so that LLVM may fit a helper to its callers
                # That may change its arguments. The linker binds later code to any function of the
                # right name, even an internal one, so users' code must not find this copy.
                function.name += ".fitted"
        made = self.codegen._module_pass_manager()
        passes, *builder = made if isinstance(made, tuple) else [made]  # numba 0.61 has no builder
        passes.run(self._final_module, *builder)


class _HelperLibrary(_KernelLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
