#pragma once

#include <microhttpd.h>

#include "clients/shared_library.h"

namespace tandem::http {

struct Microhttpd : SharedLibrary {
  static constexpr const char* kFile = "libmicrohttpd.so.12";

  TANDEM_LOADED_FUNCTION(MHD, start_daemon);
  TANDEM_LOADED_FUNCTION(MHD, stop_daemon);
  TANDEM_LOADED_FUNCTION(MHD, get_daemon_info);
  TANDEM_LOADED_FUNCTION(MHD, get_timeout);
  TANDEM_LOADED_FUNCTION(MHD, run);
  TANDEM_LOADED_FUNCTION(MHD, get_connection_info);
  TANDEM_LOADED_FUNCTION(MHD, get_connection_values);
  TANDEM_LOADED_FUNCTION(MHD, suspend_connection);
  TANDEM_LOADED_FUNCTION(MHD, resume_connection);
  TANDEM_LOADED_FUNCTION(MHD, create_response_from_buffer);
  TANDEM_LOADED_FUNCTION(MHD, create_response_from_callback);
  TANDEM_LOADED_FUNCTION(MHD, add_response_header);
  TANDEM_LOADED_FUNCTION(MHD, queue_response);
  TANDEM_LOADED_FUNCTION(MHD, destroy_response);
};

inline const Microhttpd& Mhd() {
  static const Microhttpd library{SharedLibrary(Microhttpd::kFile)};
  return library;
}

}  // namespace tandem::http
