/// \file
/// The version of these headers. The build reads it from here.
#pragma once

///@{
/// One of the three numbers of Orime's version.
#define ORIME_VERSION_MAJOR 0
#define ORIME_VERSION_MINOR 1
#define ORIME_VERSION_PATCH 0
///@}
