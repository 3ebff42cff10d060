// The part of LLVM's C interface that the lifter uses. That interface is stable, so one binary serves every clang, and
// building it needs none of LLVM's headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace orime::lifter::llvm {

using context = struct opaque_context*;
using module = struct opaque_module*;
using value = struct opaque_value*;
using type = struct opaque_type*;
using block = struct opaque_block*;
using use = struct opaque_use*;
using builder = struct opaque_builder*;
using metadata = struct opaque_metadata*;
using handle = struct opaque_handle*; ///< It stands for the types that the lifter only passes on.

// clang-format off
enum class opcode {
    none, ret, br, switch_on, indirect_br, invoke, unreachable = 7, add, fadd, sub, fsub, mul, fmul, udiv, sdiv, fdiv,
    urem, srem, frem, shl, lshr, ashr, bit_and, bit_or, bit_xor, alloca, load, store, gep, trunc, zext, sext, fp_to_ui,
    fp_to_si, ui_to_fp, si_to_fp, fp_trunc, fp_ext, ptr_to_int, int_to_ptr, bit_cast, icmp, fcmp, phi, call, select,
    extract_element = 50, insert_element, shuffle_vector, extract_value, insert_value, fence, cmpxchg, atomic_rmw,
    fneg = 66, freeze = 68
};
enum class type_kind { none, f32 = 2, f64, label = 7, integer, function, structure, array, pointer, vector, metadata };
enum class value_kind {
    argument, function = 5, alias, global = 8, expression = 10, array, structure, vector, undefined, zero, data_array,
    data_vector, integer, real, null, assembly = 23, instruction, poison
};
enum class comparison { eq = 32, ne, ugt, uge, ult, ule, sgt, sge, slt, sle };
enum class atomic_operation { exchange, add, sub, bit_and, bit_or = 5, bit_xor, max, min, umax, umin, fadd, fsub };
enum class linkage { external, internal = 8, is_private };

#define ORIME_LLVM_FUNCTIONS(X) \
    X(context, ContextCreate, ()) \
    X(void, ParseCommandLineOptions, (int, const char* const*, const char*)) \
    X(int, CreateMemoryBufferWithContentsOfFile, (const char*, handle*, char**)) \
    X(int, ParseBitcodeInContext2, (context, handle, module*)) \
    X(int, WriteBitcodeToFile, (module, const char*)) \
    X(int, PrintModuleToFile, (module, const char*, char**)) \
    X(module, CloneModule, (module)) \
    X(int, LinkModules2, (module, module)) \
    X(handle, GetModuleDataLayout, (module)) \
    X(const char*, GetModuleInlineAsm, (module, std::size_t*)) \
    X(int, StripModuleDebugInfo, (module)) \
    X(handle, CreatePassBuilderOptions, ()) \
    X(handle, RunPasses, (module, const char*, handle, handle)) \
    X(char*, GetErrorMessage, (handle)) \
    X(char*, PrintValueToString, (value)) \
    X(char*, PrintTypeToString, (type)) \
    X(void, DisposeMessage, (char*)) \
    X(value, GetFirstFunction, (module)) \
    X(value, GetNextFunction, (value)) \
    X(value, GetNamedFunction, (module, const char*)) \
    X(value, AddFunction, (module, const char*, type)) \
    X(value, GetFirstGlobal, (module)) \
    X(value, GetNextGlobal, (value)) \
    X(value, GetNamedGlobal, (module, const char*)) \
    X(void, DeleteGlobal, (value)) \
    X(value, GetFirstGlobalAlias, (module)) \
    X(value, GetNextGlobalAlias, (value)) \
    X(value, GetNamedGlobalAlias, (module, const char*, std::size_t)) \
    X(value, AliasGetAliasee, (value)) \
    X(int, IsDeclaration, (value)) \
    X(linkage, GetLinkage, (value)) \
    X(void, SetLinkage, (value, linkage)) \
    X(void, SetComdat, (value, handle)) \
    X(type, GlobalGetValueType, (value)) \
    X(value, GetInitializer, (value)) \
    X(int, IsGlobalConstant, (value)) \
    X(void, SetGlobalConstant, (value, int)) \
    X(int, IsThreadLocal, (value)) \
    X(unsigned, CountParams, (value)) \
    X(value, GetParam, (value, unsigned)) \
    X(unsigned, GetEnumAttributeKindForName, (const char*, std::size_t)) \
    X(handle, CreateEnumAttribute, (context, unsigned, unsigned long)) \
    X(void, AddAttributeAtIndex, (value, int, handle)) \
    X(handle, GetEnumAttributeAtIndex, (value, int, unsigned)) \
    X(void, RemoveEnumAttributeAtIndex, (value, int, unsigned)) \
    X(type, TypeOf, (value)) \
    X(value_kind, GetValueKind, (value)) \
    X(const char*, GetValueName2, (value, std::size_t*)) \
    X(void, SetValueName2, (value, const char*, std::size_t)) \
    X(void, ReplaceAllUsesWith, (value, value)) \
    X(use, GetFirstUse, (value)) \
    X(use, GetNextUse, (use)) \
    X(value, GetUser, (use)) \
    X(int, GetNumOperands, (value)) \
    X(value, GetOperand, (value, unsigned)) \
    X(void, SetOperand, (value, unsigned, value)) \
    X(opcode, GetInstructionOpcode, (value)) \
    X(opcode, GetConstOpcode, (value)) \
    X(unsigned long long, ConstIntGetZExtValue, (value)) \
    X(long long, ConstIntGetSExtValue, (value)) \
    X(value, ConstInt, (type, unsigned long long, int)) \
    X(value, ConstBitCast, (value, type)) \
    X(block, GetFirstBasicBlock, (value)) \
    X(block, GetNextBasicBlock, (block)) \
    X(value, GetBasicBlockTerminator, (block)) \
    X(value, GetFirstInstruction, (block)) \
    X(value, GetNextInstruction, (value)) \
    X(block, GetInstructionParent, (value)) \
    X(void, InstructionEraseFromParent, (value)) \
    X(unsigned, GetNumSuccessors, (value)) \
    X(block, GetSuccessor, (value, unsigned)) \
    X(value, GetCondition, (value)) \
    X(block, GetIncomingBlock, (value, unsigned)) \
    X(value, GetCalledValue, (value)) \
    X(unsigned, GetNumArgOperands, (value)) \
    X(comparison, GetICmpPredicate, (value)) \
    X(unsigned, GetFCmpPredicate, (value)) \
    X(type, GetGEPSourceElementType, (value)) \
    X(type, GetAllocatedType, (value)) \
    X(int, GetOrdering, (value)) \
    X(atomic_operation, GetAtomicRMWBinOp, (value)) \
    X(unsigned, GetNumIndices, (value)) \
    X(const unsigned*, GetIndices, (value)) \
    X(int, GetMaskValue, (value, unsigned)) \
    X(builder, CreateBuilderInContext, (context)) \
    X(void, PositionBuilderBefore, (builder, value)) \
    X(value, BuildCall2, (builder, type, value, value*, unsigned, const char*)) \
    X(value, BuildLoad2, (builder, type, value, const char*)) \
    X(value, BuildSelect, (builder, value, value, value, const char*)) \
    X(value, BuildStructGEP2, (builder, type, value, unsigned, const char*)) \
    X(value, BuildInBoundsGEP2, (builder, type, value, value*, unsigned, const char*)) \
    X(value, BuildPointerCast, (builder, value, type, const char*)) \
    X(value, BuildUDiv, (builder, value, value, const char*)) \
    X(type_kind, GetTypeKind, (type)) \
    X(unsigned, GetIntTypeWidth, (type)) \
    X(type, GetElementType, (type)) \
    X(unsigned, GetArrayLength, (type)) \
    X(unsigned, GetVectorSize, (type)) \
    X(unsigned, CountStructElementTypes, (type)) \
    X(type, StructGetTypeAtIndex, (type, unsigned)) \
    X(const char*, GetStructName, (type)) \
    X(int, TypeIsSized, (type)) \
    X(type, IntTypeInContext, (context, unsigned)) \
    X(type, VoidTypeInContext, (context)) \
    X(type, PointerType, (type, unsigned)) \
    X(type, FunctionType, (type, type*, unsigned, int)) \
    X(unsigned long long, ABISizeOfType, (handle, type)) \
    X(unsigned long long, OffsetOfElement, (handle, type, unsigned)) \
    X(metadata, InstructionGetDebugLoc, (value)) \
    X(unsigned, DILocationGetLine, (metadata)) \
    X(metadata, DILocationGetScope, (metadata)) \
    X(metadata, DILocationGetInlinedAt, (metadata)) \
    X(metadata, DIScopeGetFile, (metadata)) \
    X(const char*, DIFileGetFilename, (metadata, unsigned*)) \
    X(const char*, DIFileGetDirectory, (metadata, unsigned*)) \
    X(value, MetadataAsValue, (context, metadata)) \
    X(unsigned, GetMDNodeNumOperands, (value)) \
    X(void, GetMDNodeOperands, (value, value*)) \
    X(const char*, GetMDString, (value, unsigned*))
// clang-format on

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): they keep LLVM's names, less the prefix.
#define ORIME_DECLARE(result, name, parameters) inline result(*name) parameters = nullptr;
ORIME_LLVM_FUNCTIONS(ORIME_DECLARE)
ORIME_DECLARE(value, GetAggregateElement, (value, unsigned))
#undef ORIME_DECLARE
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

/// All modules share these. The layout is that of the first module that is read.
inline context the_context = nullptr;
inline builder the_builder = nullptr;
inline handle the_layout = nullptr;

/// Loads libLLVM, and sets all of the above but the layout. Throws std::runtime_error if it is too old or absent.
void load(const std::string& library);

} // namespace orime::lifter::llvm
