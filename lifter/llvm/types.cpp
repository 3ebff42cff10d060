#include "lifter/llvm/types.hpp"

namespace orime::lifter::llvm {
namespace {

void list_leaves(const leaf& whole, std::vector<leaf>& found) {
    if (!is_aggregate(whole.own)) return found.push_back(whole);
    for (unsigned k = 0; k < member_count(whole.own); ++k)
        list_leaves({whole.offset + member_offset(whole.own, k), member_type(whole.own, k)}, found);
}

} // namespace

bool is_number(type given) {
    return is_real(given) || (GetTypeKind(given) == type_kind::integer && GetIntTypeWidth(given) <= 64);
}

unsigned bits_in(type given) {
    return GetTypeKind(given) == type_kind::integer ? GetIntTypeWidth(given)
                                                    : 8 * static_cast<unsigned>(size_of(given));
}

bool is_aggregate(type given) {
    const type_kind kind = GetTypeKind(given);
    return kind == type_kind::structure || kind == type_kind::array || kind == type_kind::vector;
}

unsigned member_count(type aggregate) {
    if (GetTypeKind(aggregate) == type_kind::structure) return CountStructElementTypes(aggregate);
    return GetTypeKind(aggregate) == type_kind::array ? GetArrayLength(aggregate) : GetVectorSize(aggregate);
}

type member_type(type aggregate, unsigned k) {
    return GetTypeKind(aggregate) == type_kind::structure ? StructGetTypeAtIndex(aggregate, k)
                                                          : GetElementType(aggregate);
}

std::int64_t member_offset(type aggregate, unsigned k) {
    if (GetTypeKind(aggregate) != type_kind::structure) return k * size_of(GetElementType(aggregate));
    return static_cast<std::int64_t>(OffsetOfElement(the_layout, aggregate, k));
}

type without_arrays(type given) {
    while (GetTypeKind(given) == type_kind::array) given = GetElementType(given);
    return given;
}

std::string struct_name(type given) {
    const char* name = GetTypeKind(given) == type_kind::structure ? GetStructName(given) : nullptr;
    return name == nullptr ? "" : name;
}

std::vector<leaf> leaves_of(type given) {
    std::vector<leaf> found;
    list_leaves({0, given}, found);
    return found;
}

std::int64_t count_leaves(type given) {
    if (!is_aggregate(given)) return 1;
    if (GetTypeKind(given) != type_kind::structure) return member_count(given) * count_leaves(GetElementType(given));
    std::int64_t count = 0;
    for (unsigned k = 0; k < member_count(given); ++k) count += count_leaves(member_type(given, k));
    return count;
}

} // namespace orime::lifter::llvm
